// What the questions about a change and about its undo have in common.
import { nameInAction, RefusedError } from '@bowline/kit';
import { slowHash } from '../slow-hash.ts';
import { routeOf } from '../target.ts';
import type { Access } from './look.ts';

/** As in `on web1 as ops@10.0.3.7, AS ROOT through sudo`. */
export function whereOf({ host: { target }, sudo }: Access): string {
  return `on ${target.name} as ${routeOf(target)}${sudo ? ', AS ROOT through sudo' : ''}`;
}

/** As in `Change /etc/hosts on web1 as ops@10.0.3.7`. */
export function actionOn(verb: string, path: string, access: Access): string {
  return `${verb} ${nameInAction(path)} ${whereOf(access)}`;
}

/** Stands for what a question showed, and for the very bytes that it was made from. */
export function previewIdOf(shown: string[], files: (Buffer | undefined)[]): string {
  const contents = files.map((bytes) => bytes?.toString('base64'));
  return slowHash(JSON.stringify(contents), JSON.stringify(shown));
}

export function changedSinceShown(name: string): RefusedError {
  return new RefusedError(
    `Refused: ${name} has changed since the diff was shown, so nothing was written. Read it again.`,
  );
}
