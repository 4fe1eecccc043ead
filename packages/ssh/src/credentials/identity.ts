import { createPrivateKey } from 'node:crypto';
import { codeOf, messageOf, readTextFile } from '@bowline/kit';
import ssh2, { type ParsedKey } from 'ssh2';
import { fieldAt, keyType } from '../keys/key-blob.ts';

const MAX_KEY_BYTES = 64 * 1024;
const OPENSSH_MAGIC = 'openssh-key-v1\0';

/** A key file. By `publicKey` we find the same key in the agent, which works even if the file is encrypted. */
export type Identity = { file: string; publicKey: Buffer | undefined; isCertificate?: boolean } & (
  | { privateKey: ParsedKey; fault?: undefined }
  | { privateKey?: undefined; fault: string }
);

function parse(text: string): ParsedKey | undefined {
  const [key]: (ParsedKey | Error | undefined)[] = [ssh2.utils.parseKey(text)].flat();
  return key instanceof Error ? undefined : key;
}

/** ssh2 reads no PKCS #8, which is what OpenSSL and several clouds write. */
function fromPkcs8(text: string): ParsedKey | undefined {
  try {
    const key = createPrivateKey(text);
    const type = key.asymmetricKeyType === 'rsa' ? 'pkcs1' : 'sec1';
    return parse(key.export({ type, format: 'pem' }).toString());
  } catch {
    return undefined;
  }
}

/** OpenSSH's format keeps the cipher's name and the public key outside the encrypted part (PROTOCOL.key). */
function openSshHeader(text: string): { encrypted: boolean; publicKey: Buffer } | undefined {
  const base64 = /BEGIN OPENSSH PRIVATE KEY-----([^-]*)/.exec(text)?.[1] ?? '';
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.toString('latin1', 0, OPENSSH_MAGIC.length) !== OPENSSH_MAGIC) return undefined;
  let offset = OPENSSH_MAGIC.length;
  const encrypted = fieldAt(bytes, offset).toString() !== 'none';
  // Skip the cipher, the key derivation function and its options. The number of keys, in 4 bytes, follows them.
  for (let field = 0; field < 3; field++) offset += 4 + fieldAt(bytes, offset).length;
  return { encrypted, publicKey: fieldAt(bytes, offset + 4) };
}

/** Why the file cannot be used. It quotes neither the file nor a parser's error, since both may hold the key. */
function faultOf(text: string, isPublic: boolean): string {
  const header = openSshHeader(text);
  if (text.includes('BEGIN CERTIFICATE')) return 'is an X.509 certificate, which is not supported. Name an SSH key.';
  if (isPublic) return 'is a public key. Name the private one: usually the same file without .pub.';
  if (header && keyType(header.publicKey).startsWith('sk-')) {
    return 'belongs to a FIDO security key, which is not supported. Name an Ed25519, ECDSA or RSA key.';
  }
  if (text.startsWith('PuTTY-User-Key-File')) {
    return 'is a PuTTY key of an unsupported kind. Convert it: puttygen FILE -O private-openssh -o NEW_FILE.';
  }
  if (header?.encrypted || /BEGIN ENCRYPTED PRIVATE KEY|Proc-Type: 4,ENCRYPTED/.test(text)) {
    return 'has a passphrase. The user should load it into the SSH agent with ssh-add; never ask for the passphrase.';
  }
  return text.includes('PRIVATE KEY')
    ? 'is damaged, or in an unsupported format. Use a key as ssh-keygen writes it, or an RSA or ECDSA key in PEM.'
    : 'is not a private key.';
}

async function publicKeyBeside(file: string): Promise<Buffer | undefined> {
  const key = await readTextFile(`${file}.pub`, MAX_KEY_BYTES).then(parse, () => undefined);
  return key?.getPublicSSH();
}

export async function readIdentity(file: string): Promise<Identity> {
  let text: string;
  try {
    text = (await readTextFile(file, MAX_KEY_BYTES)).trim();
  } catch (error) {
    const fault = codeOf(error) === 'ENOENT' ? 'does not exist.' : `cannot be read: ${messageOf(error)}`;
    return { file, publicKey: await publicKeyBeside(file), fault: `The key file ${file} ${fault}` };
  }
  if (/^\S+-cert-v01@openssh\.com\s/.test(text)) {
    return { file, publicKey: undefined, isCertificate: true, fault: `The key file ${file} is a certificate.` };
  }
  const key = parse(text) ?? fromPkcs8(text);
  if (key?.isPrivateKey()) return { file, publicKey: key.getPublicSSH(), privateKey: key };

  const publicKey = openSshHeader(text)?.publicKey ?? key?.getPublicSSH() ?? (await publicKeyBeside(file));
  return { file, publicKey, fault: `The key file ${file} ${faultOf(text, key !== undefined)}` };
}
