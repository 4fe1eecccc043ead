import { join } from 'node:path';
import { endOfMemory, stateDirectory, type Environment } from '@bowline/kit';
import { ChangeStore } from '../undo/store.ts';
import { PlanKey } from './plan-key.ts';

/** What one server process keeps about writes. */
export interface WriteState {
  changes: ChangeStore;
  key: PlanKey;
}

export function openWriteState(env: Environment): WriteState {
  const folder = join(stateDirectory(env), 'k8s');
  const changes = new ChangeStore(join(folder, 'changes'), endOfMemory(env));
  return { changes, key: new PlanKey(join(folder, 'plan-key')) };
}
