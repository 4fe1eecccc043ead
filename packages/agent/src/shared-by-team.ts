import type { Waiting } from './call/judge.ts';
import type { Secrets } from './call/secrets.ts';
import type { Questions } from './questions/questions.ts';

/** What the agents of a team have in common. */
export interface SharedByTeam {
  secrets: Secrets;
  questions: Questions;
  waiting: Waiting | undefined;
}
