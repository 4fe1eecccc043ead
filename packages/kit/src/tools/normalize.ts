// Models fill in arguments that they mean to leave out, and put numbers in quotes. This reads what they mean, by the
// tool's JSON Schema. It refuses nothing: what it cannot read stays as it is, for validation to report. It looks only at
// whole arguments, since a null or "" inside one is data. A second pass changes nothing, so agent and server agree.
import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../json.ts';
import { isTooDeep } from './arguments.ts';

const JSON_MEDIA_TYPE = 'application/json';

/** An argument that is JSON or YAML text. A caller may also send the object or list itself. */
export const documentText = /* @__PURE__ */ z.string().meta({ contentMediaType: JSON_MEDIA_TYPE });

/** The schema of one argument. */
interface Parameter extends JsonObject {
  type: string;
}

/** Whether a value of an optional argument stands for leaving it out. */
type AbsenceTest = (value: unknown, parameter: Parameter) => boolean;

/** Undefined for an unknown argument, and for one that takes several types, such as a text or null. */
function parameterOf({ properties }: JsonObject, name: string): Parameter | undefined {
  if (!isJsonObject(properties) || !Object.hasOwn(properties, name)) return undefined;
  const parameter = properties[name];
  if (!isJsonObject(parameter) || typeof parameter.type !== 'string' || parameter.type === 'null') return undefined;
  return parameter as Parameter;
}

function hasType(value: unknown, type: string): boolean {
  if (type === 'integer') return Number.isSafeInteger(value);
  if (type === 'number') return Number.isFinite(value);
  if (type === 'array') return Array.isArray(value);
  if (type === 'object') return isJsonObject(value);
  return typeof value === type;
}

/** What a text says, if it is JSON for null or for a value of this type. Otherwise the text. */
function fromText(text: string, type: string): unknown {
  try {
    // Python writes True and False.
    const value: unknown = JSON.parse(type === 'boolean' ? text.toLowerCase() : text);
    const fits = value === null || hasType(value, type);
    return fits && !isTooDeep([value]) ? value : text;
  } catch {
    return text;
  }
}

const isContainer = (value: unknown): value is object => typeof value === 'object' && value !== null;

const isEmptyContainer = (value: unknown): boolean => isContainer(value) && Object.keys(value).length === 0;

/** JSON may have rounded an integer of more than 53 bits. Only text carries it exactly. */
function holdsRoundedInteger(value: unknown): boolean {
  if (isContainer(value)) return Object.values(value).some(holdsRoundedInteger);
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** One plain word, such as `web*`, can only mean the list of that word. "None" and the like may mean no list. */
function isLoneItem(value: unknown, { type, items }: Parameter): boolean {
  const isListOfTexts = type === 'array' && isJsonObject(items) && items.type === 'string';
  if (!isListOfTexts || typeof value !== 'string') return false;
  return /^[\w.*?-]+$/.test(value) && !/^(?:null|none|undefined|false|0)$/i.test(value);
}

function asDeclaredType(value: unknown, parameter: Parameter): unknown {
  const { type, contentMediaType } = parameter;
  if (isLoneItem(value, parameter)) return [value];
  if (typeof value === 'string') return type === 'string' ? value : fromText(value, type);
  const isDocument = contentMediaType === JSON_MEDIA_TYPE && isContainer(value) && !isEmptyContainer(value);
  return isDocument && !holdsRoundedInteger(value) ? JSON.stringify(value) : value;
}

const isNoValue: AbsenceTest = (value, { type }) => value === null || (value === '' && type !== 'string');

function zeroHasMeaning({ type, minimum, exclusiveMinimum }: Parameter): boolean {
  // It may mean false. If it were dropped, a default of true would take its place.
  if (type === 'boolean') return true;
  if (type !== 'integer' && type !== 'number') return false;
  const isBelowMinimum = typeof minimum === 'number' && minimum > 0;
  const isExcluded = typeof exclusiveMinimum === 'number' && exclusiveMinimum >= 0;
  return !isBelowMinimum && !isExcluded;
}

const isFiller: AbsenceTest = (value, parameter) => {
  if (value === null || value === '') return true;
  if (value === 0) return !zeroHasMeaning(parameter);
  if (value === false) return parameter.type !== 'boolean';
  const overridesDefault = 'default' in parameter && hasType(value, parameter.type);
  return isEmptyContainer(value) && !overridesDefault;
};

function rewrite(schema: JsonObject, args: JsonObject, isAbsent: AbsenceTest): JsonObject {
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  const entries = Object.entries(args).flatMap(([name, given]): [string, unknown][] => {
    const parameter = parameterOf(schema, name);
    if (!parameter) return [[name, given]];
    const value = asDeclaredType(given, parameter);
    const isLeftOut = !required.includes(name) && isAbsent(value, parameter);
    return isLeftOut ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}

/**
 * For Bowline's own tools. It reads `"5"` and `"true"` as what they say, and drops an optional argument that is empty,
 * unless that can have a meaning, as `replicas: 0` and `force: false` can. A required argument is never dropped.
 */
export function normalizeArguments(schema: JsonObject, args: JsonObject): JsonObject {
  return rewrite(schema, args, isFiller);
}

/** For a tool that somebody else wrote, to which `""`, `0` or `[]` may mean something. It mends only wrong types. */
export function normalizeTypes(schema: JsonObject, args: JsonObject): JsonObject {
  return rewrite(schema, args, isNoValue);
}
