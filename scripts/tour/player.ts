// Plays scenes as a model would answer. It keeps no state, so Stop, a new chat and a reload cannot put it out of step.

export interface Call {
  name: string;
  input: object;
}

/** One reply. No two beats may say the same, since the words tell the player where a conversation stands. */
export interface Beat {
  say: string;
  calls?: Call[];
  /** The first whose `when` is in the results of the calls comes next. */
  branches?: { when: string; beat: Beat }[];
  otherwise?: Beat;
  /** For a last word: what the user's next message leads to, if not the opening. */
  sequel?: Beat;
}

export interface Tour {
  /** What the lead says first, whatever the user typed. */
  opening: Beat;
  /** What a specialist says first, by its brief. */
  scenes: { brief: string; opening: Beat }[];
  /** For a step that ended in a way for which there is no branch, or a lead that lacks a tool. */
  offScript: Beat;
  /** For any folder but the sample. */
  elsewhere: Beat;
}

/** As much of the scripted server's view of a request as the player needs. */
export interface Request {
  body: { messages: { role: string; content: string | { text?: string }[] }[] };
  system: string;
  tools: string[];
  userText: string;
  newText: string;
  results: { text: string }[];
}

export function nextBeat(tour: Tour, sample: string, request: Request): Beat {
  // In lower case, since VS Code writes a drive letter that way.
  if (!request.system.toLowerCase().includes(`workspace: ${sample.toLowerCase()}\n`)) return tour.elsewhere;
  const opening = tour.scenes.find(({ brief }) => request.userText.includes(brief))?.opening ?? tour.opening;
  const userSpoke = request.newText.replace(/<tutti>.*?<\/tutti>/gs, '').trim() !== '';
  const beat = following(opening, request) ?? (userSpoke ? opening : undefined);
  const playable = beat && (beat.calls ?? []).every(({ name }) => request.tools.includes(name));
  return playable ? beat : tour.offScript;
}

function following(opening: Beat, { body, results }: Request): Beat | undefined {
  const reply = body.messages.findLast(({ role }) => role === 'assistant')?.content ?? '';
  const said = typeof reply === 'string' ? reply : reply.map(({ text = '' }) => text).join('');
  const last = beatsFrom(opening).find(({ say }) => say === said);
  const branch = last?.branches?.find(({ when }) => results.some(({ text }) => text.includes(when)));
  return branch?.beat ?? last?.otherwise ?? last?.sequel;
}

function beatsFrom(beat: Beat): Beat[] {
  const next = [...(beat.branches ?? []).map((branch) => branch.beat), beat.otherwise, beat.sequel];
  return [beat, ...next.flatMap((each) => (each ? beatsFrom(each) : []))];
}
