// Questions on disk, so that they outlast the process. See docs/formats.md.
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ifAbsent, jsonIn, messageOf, whyUnreadable, writeStateFile } from '@bowline/kit';
import { z } from 'zod';
import { askedQuestion, questionEnd, type AskedQuestion, type HeldCall, type QuestionEnd } from './question.ts';

const VERSION = 1;
const QUESTION_FILE = /^([\da-f]{16})\.json$/;

const questionFile = z.object({
  version: z.literal(VERSION),
  question: askedQuestion,
  /** Left out if the call holds a secret. */
  call: z.object({ arguments: z.record(z.string(), z.unknown()), preview_id: z.string().optional() }).optional(),
});

const endFile = questionEnd.extend({ version: z.literal(VERSION) });

export interface StoredQuestion {
  question: AskedQuestion;
  /** Undefined if it holds a secret, and so was not stored. */
  held: HeldCall | undefined;
}

/** The file's data, or undefined if there is no such file. */
async function readChecked<Data>(path: string, schema: z.ZodType<Data>): Promise<Data | undefined> {
  const bytes = await readFile(path).catch(ifAbsent(undefined));
  if (!bytes) return undefined;
  const data = jsonIn(bytes);
  const checked = schema.safeParse(data).data;
  if (checked) return checked;
  throw new Error(`${whyUnreadable(path, data, VERSION)}.`);
}

/** Each question has a file that never changes and, once it stops waiting, a second that says how it ended. */
export class QuestionStore {
  readonly #folder: string;

  constructor(stateFolder: string) {
    this.#folder = join(stateFolder, 'questions');
  }

  async add(question: AskedQuestion, held: HeldCall): Promise<void> {
    const call = held.holdsSecret ? undefined : { arguments: held.args, preview_id: held.previewId };
    try {
      await writeStateFile(this.#questionPath(question.id), JSON.stringify({ version: VERSION, question, call }));
    } catch (error) {
      throw new Error(`The question cannot be stored in ${this.#folder}: ${messageOf(error)}`);
    }
  }

  /** Ends a question, unless some process has done so already. Only the one for which this gives true may run the call. */
  claim(id: string, end: QuestionEnd): Promise<boolean> {
    return writeStateFile(this.#endPath(id), JSON.stringify({ version: VERSION, ...end }), { keepExisting: true });
  }

  /** For the process that has claimed a question: adds what came of it. */
  async complete(id: string, end: QuestionEnd): Promise<void> {
    await writeStateFile(this.#endPath(id), JSON.stringify({ version: VERSION, ...end }));
  }

  async ids(): Promise<string[]> {
    const names = await readdir(this.#folder).catch(ifAbsent([]));
    return names.flatMap((name) => QUESTION_FILE.exec(name)?.[1] ?? []);
  }

  async read(id: string): Promise<StoredQuestion | undefined> {
    const file = await readChecked(this.#questionPath(id), questionFile);
    if (!file) return undefined;
    const { call } = file;
    const question = { ...file.question, ...(await this.readEnd(id)) };
    const held = call && {
      args: call.arguments,
      previewId: call.preview_id,
      shown: question.preview,
      holdsSecret: false,
    };
    return { question, held };
  }

  async readEnd(id: string): Promise<QuestionEnd | undefined> {
    const file = await readChecked(this.#endPath(id), endFile);
    return file && questionEnd.parse(file);
  }

  /** The end goes last. A question without it would be taken for one that still waits. */
  async remove(id: string): Promise<void> {
    await rm(this.#questionPath(id), { force: true });
    await rm(this.#endPath(id), { force: true });
  }

  #questionPath(id: string): string {
    return join(this.#folder, `${id}.json`);
  }

  #endPath(id: string): string {
    return join(this.#folder, `${id}.end.json`);
  }
}
