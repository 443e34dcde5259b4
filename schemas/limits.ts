// What the engine holds to, and its shells check early.

/** The most that a file which is handed to a job may have. */
export const UPLOAD_MEGABYTES = 10
