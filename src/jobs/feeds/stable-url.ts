/** Query parameters that identify a campaign, a session or a position in a list, and not the resource. */
const VOLATILE_PARAMETER =
  /^(?:utm_\w*|fbclid|gclid|mc_[ce]id|phpsessid|jsessionid|sessionid|_pos|_sid|_ss|_fid)=|^s(?:id)?=[\da-f]{32}$/i;

/** Returns `url` without the parts that change between requests. The rest keeps its original encoding. */
export function toStableUrl(url: string): string {
  const parsedUrl = URL.parse(url);
  if (!parsedUrl) return url;
  const pairs = parsedUrl.search.slice(1).split('&');
  parsedUrl.search = pairs.filter((pair) => !VOLATILE_PARAMETER.test(pair)).join('&');
  parsedUrl.pathname = parsedUrl.pathname.replace(/;jsessionid=[^/;]*/i, '');
  return parsedUrl.href;
}
