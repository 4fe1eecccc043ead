/** Every credential's name holds one of these, and testing for them is quick. */
export const CREDENTIAL_HINT = /pass|pw|secret|token|key|cred|auth|cookie|dsn|salt/i;
const SECRET_WORD =
  /(?:password|passwd|passphrase|secret|token|apikey|accesskey|privatekey|secretkey)$|^(?:passwords|pass|pwd|pw|credentials?|creds|authorization|cookie)$/;
const SECRET_KEY_OWNERS = new Set(
  'api access account admin app auth client crypto encryption hmac jwt license licence master private secret session shared sign signing ssh storage subscription tls'.split(
    ' ',
  ),
);
const ORDINARY_KEY_OWNERS = new Set(
  'annotation cache config foreign group hash host idempotency index label lock map node object partition primary pub public range routing row shard sort topology unique'.split(
    ' ',
  ),
);
/** Last words that make a name be about a secret, as in PASSWORD_FILE or tokenTtlSeconds. */
const ABOUT_A_SECRET = new Set(
  'age algorithm arn audience count days dir directory disabled enabled endpoint env expiration expires expiry file filename header hours id issuer length lifetime limit location method minutes mode ms name names namespace path policy port prefix provider ref required seconds size source store timeout ttl type uri url user username version'.split(
    ' ',
  ),
);

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
}

/** Whether the name of a variable, field or flag says that its value is a credential. */
export function isCredentialName(name: string): boolean {
  if (!CREDENTIAL_HINT.test(name)) return false;
  // The shell's working directories, not passwords.
  if (name === 'PWD' || name === 'OLDPWD') return false;
  const words = wordsOf(name);
  const last = words.at(-1);
  if (last === undefined || (words.length > 1 && ABOUT_A_SECRET.has(last) && !name.endsWith('SECRET_ID'))) return false;
  if (/^proxy_pass$|_pass_header$/.test(name)) return false;
  if (words.some((word) => SECRET_WORD.test(word))) return true;

  const isVariable = /^[A-Z\d_]+$/.test(name);
  if (isVariable && (last === 'auth' || last === 'dsn' || last === 'salt')) return true;
  const owner = words[words.lastIndexOf('key') - 1];
  if (owner === undefined) return false;
  // STRIPE_KEY is a secret unless known not to be; a field such as topologyKey only if known to be.
  return SECRET_KEY_OWNERS.has(owner) || (isVariable && last === 'key' && !ORDINARY_KEY_OWNERS.has(owner));
}
