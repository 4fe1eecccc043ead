import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connectInProcess } from '@bowline/kit/testing';
import { tempFolder } from '@bowline/lab';
import { onTestFinished } from 'vitest';
import { server } from '../../server.ts';

export function scratchPath(name: string): string {
  const { path, remove } = tempFolder('dump');
  onTestFinished(remove);
  return join(path, name);
}

export async function connectDump(from: string, section: object = {}) {
  const client = await connectInProcess(server, { from, ...section });
  onTestFinished(() => client.close());
  return client;
}

export async function connectWritten(content: string | Buffer, section?: object) {
  const path = scratchPath('dump.yaml');
  await writeFile(path, content);
  return connectDump(path, section);
}
