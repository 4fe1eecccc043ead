import { generateKeyPairSync } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../process/run.ts';

/** Writes NAME.key and NAME.pub. */
export async function writeKeyPair(folder: string, name: string): Promise<void> {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
  await writeFile(join(folder, `${name}.key`), privateKey.export({ type: 'sec1', format: 'pem' }), { mode: 0o600 });
  await writeFile(join(folder, `${name}.pub`), publicKey.export({ type: 'spki', format: 'pem' }));
}

/** Makes the key pair NAME, and gives a request for its certificate. */
export async function signingRequest(folder: string, name: string, subject: string): Promise<string> {
  await writeKeyPair(folder, name);
  return run('openssl', ['req', '-new', '-key', `${name}.key`, '-subj', subject], { cwd: folder });
}

/** Writes ca.crt, and the certificates and keys with which the API server serves, signs tokens and calls the kubelet. */
export async function writeControlPlanePki(folder: string): Promise<void> {
  const issue = async (name: string, subject: string, extensions: string[], signer: string) => {
    await writeFile(join(folder, `${name}.ext`), extensions.join('\n'));
    const args = `x509 -req -days 30 ${signer} -extfile ${name}.ext -out ${name}.crt`.split(' ');
    await run('openssl', args, { cwd: folder, stdin: await signingRequest(folder, name, subject) });
  };
  const byCa = '-CA ca.crt -CAkey ca.key -CAcreateserial';
  const authority = ['basicConstraints=critical,CA:TRUE', 'keyUsage=keyCertSign,digitalSignature'];
  const serving = ['subjectAltName=IP:127.0.0.1,DNS:localhost', 'extendedKeyUsage=serverAuth'];
  await issue('ca', '/CN=lab-ca', authority, '-signkey ca.key');
  await issue('server', '/CN=lab-server', serving, byCa);
  await issue('kubelet-client', '/CN=kubelet-client/O=system:masters', ['extendedKeyUsage=clientAuth'], byCa);
  await writeKeyPair(folder, 'tokens');
}
