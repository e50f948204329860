/** Prompts are bundled as text. */
declare module '*.md' {
  const text: string;
  export default text;
}
