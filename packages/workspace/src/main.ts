import { serve } from '@bowline/kit/serve';
import { workspaceServer } from './server.ts';

await serve(workspaceServer);
