// In YAML, JSON and parsed data, what makes a value secret is often another field. These rules serve all three.
import type { Context } from './judge.ts';
import { CREDENTIAL_HINT, isCredentialName, kindOfName } from './names.ts';
import { decodeBase64Text } from './words.ts';

/** What is known of a value from where it stands in a tree. */
export interface Place {
  /** The name that it goes by, which need not be its own key. */
  name: string;
  /** Set where the name does not matter. */
  context?: Extract<Context, 'secret-data' | 'secret-file'> | undefined;
  /** For the data of an object that may be a Secret, whose `kind` was cut off or left out: what its entries are. */
  entries?: 'secret' | 'secret-if-base64';
  isSecretIfBase64?: boolean;
  /** The fields beside it name a Secret. */
  isInReference?: boolean;
  /** The kind of an item in one of the API server's lists, which names it only once. */
  kind?: string;
}

/** Gives the text of another field of the same object. */
export type Siblings = (key: string) => string | undefined;

export const NOWHERE: Place = { name: '' };

const SECRET_KIND = /^secrets?(?:$|[./])/i;
const SECRET_TYPE = /^(?:Opaque$|(?:bootstrap\.)?kubernetes\.io\/|helm\.sh\/release)/;
const VALUE_KEY = /^(?:value|values|default|ParameterValue|defaultValue|stringValue)$/i;
const DATA_KEY = /^(?:data|stringData|patch)$/;
const NAME_KEYS = ['name', 'key', 'Name', 'Key', 'ParameterKey', 'OptionName', 'variable', 'path'];

/** Whether the fields beside this one decide if its value is secret. */
export const isDependentKey = (key: string): boolean => DATA_KEY.test(key) || VALUE_KEY.test(key);

function placeOfData(key: string, siblings: Siblings, outer: Place): Place | undefined {
  const kind = siblings('kind')?.trim() ?? outer.kind;
  if (kind !== undefined) return SECRET_KIND.test(kind) ? { name: key, context: 'secret-data' } : undefined;
  if (key === 'patch') return undefined;
  const isSecret = key === 'stringData' || SECRET_TYPE.test(siblings('type') ?? '');
  return { name: key, entries: isSecret ? 'secret' : 'secret-if-base64' };
}

/** `{ name: DB_PASSWORD, value: … }`, and Terraform's `{ value: …, sensitive: true }`. */
function placeOfValue(siblings: Siblings, outer: Place): Place | undefined {
  if (siblings('sensitive') === 'true' || /^(?:SecureString|password)$/.test(siblings('type') ?? ''))
    return { name: 'password' };
  const names = NAME_KEYS.flatMap((key) => siblings(key) ?? []);
  const name = names.find((each) => kindOfName(each)) ?? names[0] ?? outer.name;
  // The path of a stored parameter says where its value is kept, and not that it is harmless.
  return { name: outer.context && name.startsWith('/') ? 'value' : name, context: outer.context };
}

function holdsCredentials(name: string): boolean {
  if (!CREDENTIAL_HINT.test(name)) return false;
  return isCredentialName(name) || /^(?:secrets|tokens)$|api_?keys$/i.test(name);
}

/** The place of the field `key`, in an object that stands at `outer`. */
export function placeOfField(key: string, siblings: Siblings, outer: Place): Place {
  if (outer.context === 'secret-data' || outer.entries === 'secret') return { name: key, context: 'secret-data' };
  // Keystores and archives: nobody can read them here, nor can the finders.
  if (key === 'binaryData') return { name: key, entries: 'secret' };
  let place: Place | undefined;
  if (DATA_KEY.test(key)) place = placeOfData(key, siblings, outer);
  else if (key === 'items' && siblings('kind') === 'SecretList') place = { name: key, kind: 'Secret' };
  else if (VALUE_KEY.test(key)) place = placeOfValue(siblings, outer);
  if (place) return { ...place, context: place.context ?? outer.context };

  // Under `passwords`, the field `alice` goes by `passwords.alice`.
  const inherits = holdsCredentials(outer.name);
  return {
    name: inherits && !kindOfName(key) ? `${outer.name.slice(-100)}.${key}` : key,
    context: outer.context,
    isSecretIfBase64: outer.entries === 'secret-if-base64',
  };
}

/** The context of a value at a place. `written` is the context that its own spelling gives it. */
export function contextAt(place: Place, value: string, written: Context): Context {
  if (place.context) return place.context;
  if (place.isSecretIfBase64 && decodeBase64Text(value) !== undefined) return 'secret-data';
  return place.isInReference ? 'reference' : written;
}
