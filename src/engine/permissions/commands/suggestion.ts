/** With other arguments these do something else entirely, so only the very same command is offered. */
const EXACT = anyOf(`rm mv cp ln dd chmod chown tee sudo doas curl wget ssh scp rsync kill pkill killall find sed awk
  env nohup exec setsid source [.] export unset remove-item xargs`);
/** What the next word names is the real program. */
const STARTS_ANOTHER = /^(run|exec|x|dlx|compose|-m|pr|issue|mod|tool)$/;
const HAS_SUBCOMMANDS = anyOf(`git gh npm npx pnpm pnpx yarn bun bunx deno node tsx python[0-9.]* py pip3? uv uvx poetry
  cargo go make just docker kubectl terraform dotnet mvnw? gradlew? bundle rake ruby perl php composer brew apt apt-get
  bash sh zsh pwsh aws gcloud az`);

function anyOf(names: string): RegExp {
  return new RegExp(`^(${names.split(/\s+/).join('|')})$`, 'i');
}

/** A pattern that covers this command and others of its kind. None if it would cover more than it seems to. */
export function suggestionFor(words: string[], isRisky: boolean): string | undefined {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const name = words[start]?.split(/[\\/]/).at(-1) ?? '';
  let length = start + (HAS_SUBCOMMANDS.test(name) ? 2 : 1);
  while (length > start + 1 && STARTS_ANOTHER.test(words[length - 1] ?? '')) length++;
  const hasKind = start >= 0 && length <= words.length && !words[length - 1]?.startsWith('-');
  const isExact = isRisky || !hasKind || EXACT.test(name);
  const fixed = (isExact ? words : words.slice(0, length)).join(' ');
  if (!fixed || /[*?\n]/.test(fixed)) return undefined;
  return isExact ? fixed : `${fixed} *`;
}
