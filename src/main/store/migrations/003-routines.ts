export default `
CREATE TABLE routines (
  id TEXT NOT NULL UNIQUE,
  title TEXT NOT NULL,
  routine TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('active', 'paused', 'restored', 'altered')),
  -- On a schedule, a waiting routine is this column and nothing else.
  due_at INTEGER,
  -- On arrivals: none before \`watch_from\` counts, and all before \`caught_up_to\` that were seen have had their run.
  watch_from INTEGER,
  caught_up_to INTEGER,
  paused_at INTEGER,
  -- What the last look found. They decide nothing, and are only shown.
  waiting INTEGER NOT NULL DEFAULT 0,
  problem TEXT
) STRICT;

CREATE TABLE routine_files (
  routine_id TEXT NOT NULL REFERENCES routines (id),
  sha256 TEXT NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (routine_id, sha256)
) STRICT;

-- The key is why nothing starts two runs. With no \`started_at\`, it was there before the routine, or came during a pause.
CREATE TABLE routine_arrivals (
  routine_id TEXT NOT NULL REFERENCES routines (id),
  identity TEXT NOT NULL,
  arrived_at INTEGER NOT NULL,
  started_at INTEGER,
  PRIMARY KEY (routine_id, identity)
) STRICT, WITHOUT ROWID;

-- An index of what each run's packet says. Like the runs, it outlasts the routine.
CREATE TABLE routine_runs (
  job_id TEXT NOT NULL UNIQUE REFERENCES jobs,
  routine_id TEXT NOT NULL
) STRICT;
CREATE INDEX runs_by_routine ON routine_runs (routine_id);
`
