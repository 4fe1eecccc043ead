// What a write is asked with. The tool list needs this at start-up, so it imports no code.
import type { Fields } from '../../objects/json.ts';
import type { ApplyArguments } from './apply.ts';
import type { NamedArguments } from './named.ts';

export const DRAIN_SECONDS = 300;

export const PATCH_TYPES = ['strategic', 'merge', 'json'] as const;
export type PatchType = (typeof PATCH_TYPES)[number];

export const ACTION_NAMES = [
  'apply',
  'patch',
  'delete',
  'restart',
  'scale',
  'label',
  'annotate',
  'rollback',
  'cordon',
  'uncordon',
  'drain',
  'undo',
] as const;
export type ActionName = (typeof ACTION_NAMES)[number];

export interface WriteArguments extends NamedArguments, ApplyArguments {
  action: ActionName;
  context?: string | undefined;
  plan?: string | undefined;
  patch?: string | undefined;
  patch_type?: PatchType | undefined;
  replicas?: number | undefined;
  values?: Fields | undefined;
  revision?: number | undefined;
  change?: string | undefined;
  timeout_seconds?: number | undefined;
}
