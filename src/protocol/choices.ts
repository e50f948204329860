/** Why an agent got its task, where that goes without saying. */
export const PLAIN_CHOICES = {
  named: 'asked for by name',
  unnamed: 'the default, as no agent was named',
  addressed: 'addressed by the user',
};
