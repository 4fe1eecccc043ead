// The conversations that a person may want to carry on.
import { TERMINAL_ORIGINS } from './people.ts';
import type { Records } from './reader.ts';

export interface ChatListing {
  id: string;
  /** The time of its last entry, in milliseconds. */
  writtenAt: number;
  /** The first thing that the user asked for or, if they only ran commands, the first of those. */
  firstRequest: string;
  /** Each folder in which it was started or carried on, with the time of its last message there in milliseconds. */
  folders: Map<string, number>;
}

async function readChat(records: Records, id: string, writtenAt: number): Promise<ChatListing | undefined> {
  const folders = new Map<string, number>();
  let folder = '';
  let request: string | undefined;
  let command: string | undefined;
  for await (const entry of records.entries(id)) {
    if (entry.type === 'start' && !TERMINAL_ORIGINS.has(entry.origin)) return undefined;
    if (entry.type === 'start' || entry.type === 'resume') folder = entry.cwd;
    if (entry.type !== 'message') continue;
    folders.set(folder, Date.parse(entry.time));
    if (entry.role === 'user') request ??= entry.text;
    if (entry.role === 'note') command ??= entry.text.split('\n', 1)[0];
  }
  const firstRequest = request ?? command;
  return firstRequest === undefined ? undefined : { id, writtenAt, firstRequest, folders };
}

/** Yields the conversations at a terminal in which something was said, the one last written to first. */
export async function* listChats(records: Records): AsyncGenerator<ChatListing> {
  for (const { id, writtenAt } of await records.listWithTimes()) {
    const chat = await readChat(records, id, writtenAt);
    if (chat) yield chat;
  }
}
