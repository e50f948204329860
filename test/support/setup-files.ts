export const markdown = (head, body = 'Do the job.') => `---\n${head}\n---\n${body}`;

/** This many agents and as many skills, each with a description and a body of the usual size. */
export function manyAgentsAndSkills(amount) {
  const entries = Array.from({ length: amount }, (_, at) => {
    const description = `Knows topic${at} in depth. ${'Use it when: the work calls for that. '.repeat(6)}`;
    const body = `# Topic ${at}\n\n${'A line of advice on how the work is done well.\n'.repeat(150)}`;
    const head = `name: expert-${at}\ndescription: ${description}\ntools: Read, Grep, Edit, Bash\nmodel: sonnet`;
    return [
      [`.claude/agents/expert-${at}.md`, markdown(head, body)],
      [`.claude/skills/craft-${at}/SKILL.md`, markdown(`name: craft-${at}\ndescription: "${description}"`, body)],
    ];
  });
  return Object.fromEntries(entries.flat());
}
