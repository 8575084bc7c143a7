// What `funblocks dap` offers beyond the standard Debug Adapter Protocol.

export const DEBUG_TYPE = 'funblocks';

/** A request that chooses the slice, and an event that tells of it. */
export const SLICE = 'funblocks/slice';

/** Lines and columns count from 1. */
export interface Place {
  source: { path: string };
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** Both are missing once there is no slice. */
export interface SliceEvent {
  summary?: string;
  cases?: Place[];
}

interface Launch {
  program?: string;
  text?: string;
  format?: string;
}

export interface DebugRequest {
  command?: string;
  /** Those of `restart` have those of `launch` inside. */
  arguments?: Launch & { arguments?: Launch };
}
