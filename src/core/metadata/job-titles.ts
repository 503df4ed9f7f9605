/** Words that identify a phrase as a job title. A set costs far less at startup than a regular expression. */
const ROLE_WORDS = new Set(
  `editor editors writer writers reporter reporters correspondent columnist contributor journalist author critic
  producer analyst director manager founder cofounder president officer chief head lead senior sr expert specialist
  consultant strategist engineer developer designer scientist researcher professor lecturer educator coach advisor
  associate assistant coordinator representative executive marketer copywriter intern owner partner attorney advocate
  architect dietitian nutritionist therapist photographer freelance freelancer contributing ceo cto cmo coo cfo vp
  redakteur redakteurin chefredakteur chefredakteurin journalistin korrespondent korrespondentin autor autorin
  journaliste rédacteur rédactrice redactor redactora periodista corresponsal giornalista`.split(/\s+/),
);
/** Words that start a job title but are not one alone. */
const ROLE_PREFIXES = new Set(['staff', 'guest', 'political', 'deputy', 'managing', 'content', 'news']);

export function isRoleWord(word: string): boolean {
  const lower = word.toLowerCase();
  return /[-.]/.test(lower)
    ? lower.split(/[-.]/).some((part) => ROLE_WORDS.has(part))
    : ROLE_WORDS.has(lower);
}

export function hasRoleWord(text: string): boolean {
  return text.split(' ').some(isRoleWord);
}

/**
 * Removes the job title that follows a full name. The first two words are kept, since "Byron Head" is a name.
 */
export function withoutJobTitle(text: string): string {
  const words = text.replace(/ ?(?:기자|특파원|記者|记者)$/, '').split(' ');
  let end = words.findIndex((word, index) => index >= 2 && isRoleWord(word));
  if (end > 2 && ROLE_PREFIXES.has(words[end - 1].toLowerCase())) end--;
  return (end < 0 ? words : words.slice(0, end)).join(' ');
}
