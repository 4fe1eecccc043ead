// What a person may give as the name of something in a cluster.
import { changeId } from '@bowline/kit';
import { z } from 'zod';
import { CONTEXT_NAME, NAMESPACE_NAME, OBJECT_NAME } from '../incidents/labels.ts';

export const context = z.string().trim().regex(CONTEXT_NAME, 'is not the name of a context').optional();
export const namespace = z.string().trim().regex(NAMESPACE_NAME, 'is not the name of a namespace').optional();
export const kind = z
  .string()
  .trim()
  .regex(/^[A-Za-z][\w.-]{0,252}$/, 'is not a kind')
  .optional();
export const name = z.string().trim().regex(OBJECT_NAME, 'is not the name of an object').optional();
export const undoRequest = z.strictObject({ change: changeId, context });
