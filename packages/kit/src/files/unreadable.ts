import { isJsonObject } from '../json.ts';

/** Says why a stored file does not fit its schema. `version` is the latest of its format that this release reads. */
export function whyUnreadable(path: string, data: unknown, version: number): string {
  const isNewer = isJsonObject(data) && Number(data.version) > version;
  return `${path} ${isNewer ? 'was written by a later release of Bowline' : 'is damaged'}`;
}
