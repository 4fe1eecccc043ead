// Finds the conversations that were held in this folder.
import { realpath } from 'node:fs/promises';
import { listChats, Records, type ChatListing } from '@bowline/agent';
import { oneLine, shorten, UsageError } from '@bowline/kit';

const REQUEST_BYTES = 80;

export interface PastChat extends ChatListing {
  /** When something was last said in it from this folder, in milliseconds. Undefined if never. */
  lastHere: number | undefined;
}

/** A recorded folder may since have been moved, with a link left in its place. */
const resolved = (folder: string): Promise<string> => realpath(folder).catch(() => folder);

/** Yields every chat, the one last written to first. */
export async function* pastChats(): AsyncGenerator<PastChat> {
  const here = await resolved(process.cwd());
  for await (const chat of listChats(new Records())) {
    let lastHere: number | undefined;
    for (const [folder, time] of chat.folders) {
      if ((await resolved(folder)) === here) lastHere = Math.max(lastHere ?? 0, time);
    }
    yield { ...chat, lastHere };
  }
}

/** The conversation in which something was last said from this folder. It throws if there is none. */
export async function latestChatHere(): Promise<PastChat> {
  let latest: PastChat | undefined;
  for await (const chat of pastChats()) {
    const latestTime = latest?.lastHere ?? 0;
    // The rest were all written to before that.
    if (chat.writtenAt < latestTime) break;
    if ((chat.lastHere ?? 0) > latestTime) latest = chat;
  }
  if (latest) return latest;
  const advice = 'For another folder’s, use /resume in the chat, or --resume ID.';
  throw new UsageError(`There is no conversation to continue in ${process.cwd()}. ${advice}`);
}

/** The start of its first request, without what was piped in after it. */
export function titleOfChat({ firstRequest }: ChatListing): string {
  const [paragraph = ''] = firstRequest.split('\n\n', 1);
  return shorten(oneLine(paragraph), REQUEST_BYTES);
}
