/** For each row that it checks against `IN` and a list, SQLite builds a table. */
const oneOf = (column: string, values: string): string =>
  values
    .split(/\s+/)
    .map((value) => `${column} = '${value}'`)
    .join(' OR ')

const LIVE = 'working needs_decision approved executing waiting stopped'
const ENDED = `completed submitted attested handed_off partly_done done_differently not_done unknown
  answered nothing_to_do no_match rejected expired cancelled`

// Times are milliseconds since 1970. The records themselves are in `contents`; the other tables hold their state.
export default `
CREATE TABLE jobs (
  id TEXT PRIMARY KEY,
  state TEXT NOT NULL CHECK (${oneOf('state', `${LIVE} ${ENDED}`)}),
  ended INTEGER GENERATED ALWAYS AS (NOT (${oneOf('state', LIVE)})),
  title TEXT NOT NULL,
  headline TEXT NOT NULL,
  practice INTEGER NOT NULL CHECK (practice IN (0, 1)),
  planned_by_rules INTEGER NOT NULL CHECK (planned_by_rules IN (0, 1)),
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  -- The audit entry at which it entered this state: the order of the lists.
  moved_seq INTEGER NOT NULL,
  -- A waiting job is this column and nothing else.
  wake_at INTEGER CHECK ((wake_at IS NOT NULL) = (${oneOf('state', 'needs_decision approved waiting')})),
  archived INTEGER NOT NULL DEFAULT 0 CHECK (archived IN (0, 1)),
  erased INTEGER NOT NULL DEFAULT 0 CHECK (erased IN (0, 1)),
  owes_closing_words INTEGER NOT NULL DEFAULT 0 CHECK (owes_closing_words IN (0, 1))
) STRICT;
-- Each index that a step changes is another page to flush, so a live job is in only one.
CREATE INDEX jobs_live ON jobs (ended, wake_at) WHERE ended = 0 OR owes_closing_words;
CREATE INDEX jobs_ended ON jobs (archived, moved_seq) WHERE ended = 1;

-- The chain: ids, kinds, times and salted hashes. Nothing personal.
CREATE TABLE audit (
  seq INTEGER PRIMARY KEY,
  job_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  content_hash TEXT NOT NULL,
  hash TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_job ON audit (job_id);
CREATE INDEX audit_of_upheavals ON audit (kind) WHERE kind = 'break' OR kind = 'restore';
CREATE INDEX audit_model_calls ON audit (at) WHERE kind = 'model_call';
CREATE TRIGGER audit_is_never_changed BEFORE UPDATE ON audit
  BEGIN SELECT RAISE(ABORT, 'The audit chain is append-only.'); END;
CREATE TRIGGER audit_is_never_cut BEFORE DELETE ON audit
  BEGIN SELECT RAISE(ABORT, 'The audit chain is append-only.'); END;

-- What each entry says. Deleting a row takes its salt too, and leaves the chain whole.
CREATE TABLE contents (
  seq INTEGER PRIMARY KEY REFERENCES audit,
  salt TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE TRIGGER contents_are_never_changed BEFORE UPDATE ON contents
  BEGIN SELECT RAISE(ABORT, 'A record is never changed.'); END;

CREATE TABLE files (
  job_id TEXT NOT NULL REFERENCES jobs,
  sha256 TEXT NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (job_id, sha256)
) STRICT;

CREATE TABLE runs (
  job_id TEXT PRIMARY KEY REFERENCES jobs,
  -- The last audit entry that the agent has been told of.
  seen_seq INTEGER NOT NULL,
  run TEXT NOT NULL
) STRICT;

CREATE TABLE requests (
  id TEXT PRIMARY KEY,
  job_id TEXT NOT NULL REFERENCES jobs,
  state TEXT NOT NULL CHECK (${oneOf('state', 'open decided expired superseded void')}),
  digest TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  snoozed_until INTEGER CHECK (snoozed_until IS NULL OR state = 'open'),
  urgency REAL
) STRICT, WITHOUT ROWID;
CREATE INDEX requests_by_job ON requests (job_id);
CREATE UNIQUE INDEX one_open_request_a_job ON requests (job_id) WHERE state = 'open';
CREATE TRIGGER a_closed_request_stays_closed BEFORE UPDATE OF state ON requests
  WHEN old.state NOT IN ('open', 'decided')
  BEGIN SELECT RAISE(ABORT, 'An expired, superseded or void request stays so.'); END;

-- Only an approval is ever pending, and it ends claimed, withdrawn or lapsed. Other decisions are final.
CREATE TABLE decisions (
  id TEXT PRIMARY KEY,
  request_id TEXT NOT NULL REFERENCES requests,
  job_id TEXT NOT NULL REFERENCES jobs,
  state TEXT NOT NULL CHECK (${oneOf('state', 'pending claimed withdrawn lapsed final')})
) STRICT, WITHOUT ROWID;
CREATE INDEX decisions_by_job ON decisions (job_id);
CREATE UNIQUE INDEX one_decision_a_request ON decisions (request_id) WHERE ${oneOf('state', 'pending claimed final')};
CREATE UNIQUE INDEX one_pending_decision_a_job ON decisions (job_id) WHERE state = 'pending';
CREATE TRIGGER a_decision_is_consumed_once BEFORE UPDATE ON decisions
  WHEN old.state <> 'pending'
  BEGIN SELECT RAISE(ABORT, 'A decision is consumed once.'); END;

-- The key is the action's idempotency key, so no action can be attempted twice.
CREATE TABLE attempts (
  key TEXT PRIMARY KEY,
  decision_id TEXT NOT NULL REFERENCES decisions
) STRICT, WITHOUT ROWID;
CREATE INDEX attempts_by_decision ON attempts (decision_id);

-- The person's time, and their estimate of doing it by hand.
CREATE TABLE attention (
  job_id TEXT PRIMARY KEY REFERENCES jobs,
  active_ms INTEGER NOT NULL,
  manual_minutes INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- No secret is kept here. \`typed\` is what the person entered, and \`settings\` what the connection made of it.
CREATE TABLE accounts (
  id TEXT NOT NULL UNIQUE,
  connection TEXT NOT NULL,
  label TEXT NOT NULL,
  typed TEXT NOT NULL,
  settings TEXT NOT NULL,
  choices TEXT NOT NULL,
  problem TEXT
) STRICT;

-- Sealed with a key that only the operating system's keychain has.
CREATE TABLE secrets (
  name TEXT PRIMARY KEY,
  sealed BLOB NOT NULL
) STRICT;

CREATE TABLE passcode (
  only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
  salt BLOB NOT NULL,
  hash BLOB NOT NULL,
  failures INTEGER NOT NULL,
  failed_at INTEGER NOT NULL
) STRICT;

CREATE TABLE settings (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
`
