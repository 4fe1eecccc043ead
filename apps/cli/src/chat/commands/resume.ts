// `/resume`: carries an earlier conversation on, with the servers left running.
import { Records } from '@bowline/agent';
import { columns } from '@bowline/kit';
import type { Command, Invocation } from '../../commands/command.ts';
import { pastChats, titleOfChat, type PastChat } from '../../past-chats.ts';
import { remark } from '../../terminal/sentences.ts';
import { recap } from '../recap.ts';
import { sayHowToReturn } from './clear.ts';

/** Of this folder's, and again of other folders'. `bowline log --all` has the rest. */
const MOST_LISTED = 30;

/** This folder's first, and within each group the latest first. */
async function chatsToOffer(currentId: string, signal: AbortSignal): Promise<PastChat[]> {
  const here: PastChat[] = [];
  const elsewhere: PastChat[] = [];
  for await (const chat of pastChats()) {
    signal.throwIfAborted();
    const group = chat.lastHere === undefined ? elsewhere : here;
    if (chat.id !== currentId && group.length < MOST_LISTED) group.push(chat);
    if (here.length === MOST_LISTED && elsewhere.length === MOST_LISTED) break;
  }
  return [...here, ...elsewhere];
}

function labelOf(chat: PastChat): string {
  const time = new Date(chat.writtenAt).toISOString().slice(0, 16).replace('T', ' ');
  return `${time}Z  ${titleOfChat(chat)}`;
}

function folderHint({ lastHere, folders }: PastChat): string {
  return lastHere === undefined ? `in ${[...folders.keys()].at(-1)}` : '';
}

async function pickChat(currentId: string, { app, signal, print }: Invocation): Promise<string | undefined> {
  const chats = await chatsToOffer(currentId, signal);
  if (chats.length === 0) {
    print('There is no other conversation.');
    return undefined;
  }
  if (!app.person) {
    print(columns(chats.map((chat) => [chat.id, labelOf(chat), folderHint(chat)])).join('\n'));
    remark('/resume ID carries one on.');
    return undefined;
  }
  const choices = chats.map((chat) => ({ label: labelOf(chat), hint: folderHint(chat), value: chat.id }));
  return app.person.pick('Carry on which conversation?', choices, signal);
}

export const command: Command = {
  arity: [0, 1],
  async run(invocation) {
    const { app, args, print } = invocation;
    const agent = await app.agent();
    const left = agent.id;
    const wanted = args[0] || (await pickChat(left, invocation));
    if (wanted === undefined) return;
    if (wanted === left || (await new Records().find(wanted)) === left) return print('That is this conversation.');
    await agent.switchConversation(wanted);
    print(`Carrying on conversation ${agent.id}.`);
    remark(await recap(agent.id, agent.place));
    sayHowToReturn(left);
  },
};
