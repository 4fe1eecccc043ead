import { serve } from '@bowline/kit/serve';
import { workspaceServer } from './server.ts';

void serve(workspaceServer);
