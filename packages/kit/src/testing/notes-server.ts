import { z } from 'zod';
import { defineSection } from '../config/section.ts';
import { defineServer, type Backend } from '../serve/definition.ts';

/** The smallest server that offers these tools. The value of NOTES_KEY is its secret. */
export const notesServer = (offer: Pick<Backend<object>, 'tools' | 'instructions'>) =>
  defineServer({
    name: 'bowline-notes',
    version: '1.0.0',
    summary: 'Notes.',
    section: defineSection({
      key: 'notes',
      schema: () => z.strictObject({}),
      secretVariables: () => ['NOTES_KEY'],
      credentialPaths: () => [],
    }),
    open: () => ({ ...offer, connect: () => ({}), doctor: () => [] }),
  });
