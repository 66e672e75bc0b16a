import type { HostSide, WebviewSide } from '../src/protocol';
import { connectTo } from './channel';

/** What the host may call. `main` fills it in before it says that the page is ready. */
export const listeners: Partial<WebviewSide> = {};

export const host = connectTo<HostSide, Partial<WebviewSide>>(listeners);
