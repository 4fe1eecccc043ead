import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ModelSettings } from './agent-package.ts';
import type { Attempt } from './attempt.ts';
import { partOf } from './cases.ts';
import type { Score } from './score.ts';

/** A run that is interrupted leaves the whole file or none. */
async function writeJson(path: string, value: object): Promise<void> {
  await writeFile(`${path}.part`, `${JSON.stringify(value, null, 2)}\n`);
  await rename(`${path}.part`, path);
}

async function readJson(path: string): Promise<unknown> {
  return existsSync(path) ? JSON.parse(await readFile(path, 'utf8')) : undefined;
}

/** The folder that holds one model's scores and transcripts. */
export class Results {
  readonly #folder: string;

  private constructor(folder: string) {
    this.#folder = folder;
  }

  /** Refuses a folder that was filled by another model, or under other limits. */
  static async open(folder: string, model: ModelSettings): Promise<Results> {
    // A local server's port changes from run to run.
    const { base_url: _url, api_key_env: _key, ...settings } = model;
    const path = join(folder, 'model.json');
    const saved = await readJson(path);
    if (saved !== undefined && !isDeepStrictEqual(saved, settings)) {
      throw new Error(`${folder} holds the results of ${JSON.stringify(saved)}. Name another folder with --out.`);
    }
    await mkdir(folder, { recursive: true });
    await writeJson(path, settings);
    return new Results(folder);
  }

  /** Held-out cases have a folder of their own, so that nobody opens their transcripts by chance. */
  #folderOf(toolset: string, name: string): string {
    return join(this.#folder, partOf(name), toolset);
  }

  read(toolset: string, name: string): Promise<Score | undefined> {
    return readJson(join(this.#folderOf(toolset, name), `${name}.json`)) as Promise<Score | undefined>;
  }

  async save(toolset: string, name: string, { score, transcript }: Attempt): Promise<void> {
    const folder = this.#folderOf(toolset, name);
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, `${name}.txt`), transcript);
    await writeJson(join(folder, `${name}.json`), score);
  }
}
