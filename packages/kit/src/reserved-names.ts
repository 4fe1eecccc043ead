// Names that no person can have. They are apart from the schemas, so that the console's page can use them without zod.

/** What the record says in place of a name that is not known. */
export const UNKNOWN_PERSON = 'unknown';

export const CONSOLE_CALLER_NAME = 'bowline:console';
