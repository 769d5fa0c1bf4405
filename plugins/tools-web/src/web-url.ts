const LONGEST_URL = 8000;

/** The one spelling of an address that gates judge and that is then fetched. Throws for any but plain http(s). */
export function webUrl(given: string, base?: URL): URL {
  if (given.length > LONGEST_URL) throw new Error(`The address is longer than ${LONGEST_URL} characters.`);
  const url = URL.parse(given, base?.href);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Error('Only a whole address that starts with http:// or https:// can be fetched.');
  }
  if (url.username || url.password) throw new Error('An address that holds a user name or a password is not fetched.');
  url.hash = '';
  return url;
}

export function hostAndPort(url: URL): string {
  return `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
}
