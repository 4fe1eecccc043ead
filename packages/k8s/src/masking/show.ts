import type { Redactor } from '@bowline/kit';
import { withoutBookkeeping, type KubeObject } from '../objects/object.ts';
import { Masker } from './mask.ts';

/** An object as a model or a person may see it. */
export function showable<Type extends KubeObject>(object: Type, redactor: Redactor): Type {
  return new Masker(redactor).mask(withoutBookkeeping(object));
}
