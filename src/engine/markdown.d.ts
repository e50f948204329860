/** A built-in role. `roles/built-in.ts` gives it its type, and a test holds it to that. */
declare module '*.role.md' {
  const role: unknown;
  export default role;
}

/** Prompts are bundled as text. */
declare module '*.md' {
  const text: string;
  export default text;
}
