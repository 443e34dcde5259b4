import { DAY, MINUTE } from '../../domain/time.ts'

/** What a row of `credits` adds to the summary. No job counts more time spent than it could save. */
const creditAmounts = (row: string): [name: string, at: string, amount: string][] => [
  [`'credit jobs'`, `${row}.completed_at`, '1'],
  [`'credit minutes'`, `${row}.completed_at`, `${row}.manual_minutes`],
  [`'credit ms'`, `${row}.completed_at`, `min(${row}.active_ms, ${row}.manual_minutes * ${MINUTE})`],
]

const figureAmounts: typeof creditAmounts = (row) => [[`${row}.name`, `${row}.at`, `${row}.amount`]]

const selecting = (table: string, amounts: typeof creditAmounts): string[] =>
  amounts(table).map((columns) => `SELECT ${columns.join(', ')} FROM ${table}`)

/** Rows of these tables are inserted and deleted, never updated. A day with nothing left keeps no row. */
function daysFollow(table: string, amounts: typeof creditAmounts): string {
  const adding = (row: string, sign: string): string[] =>
    amounts(row).map(
      ([name, at, amount]) => `
    INSERT INTO search_days VALUES (${name}, ${at} - ${at} % ${DAY}, ${sign}${amount})
      ON CONFLICT DO UPDATE SET amount = amount + excluded.amount;
    DELETE FROM search_days WHERE name = ${name} AND at = ${at} - ${at} % ${DAY} AND amount = 0;`,
    )
  return `
CREATE TRIGGER days_gain_${table} AFTER INSERT ON ${table} BEGIN ${adding('new', '+').join('')} END;
CREATE TRIGGER days_lose_${table} AFTER DELETE ON ${table} BEGIN ${adding('old', '-').join('')} END;`
}

// All of this is worked out from the other tables, and none of it is the record.
export default `
-- The last audit entry that has been indexed.
CREATE TABLE search_mark (
  only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
  seq INTEGER NOT NULL,
  hash TEXT NOT NULL
) STRICT;
INSERT INTO search_mark VALUES (1, 0, '');

-- A job's position is its first audit entry: the order of the history, and its rowid in \`search_index\`.
CREATE TABLE search_jobs (
  position INTEGER PRIMARY KEY,
  job_id TEXT NOT NULL UNIQUE,
  facts TEXT NOT NULL
) STRICT;

-- \`search_index\` keeps no text, and has to be told a job's words in order to forget them.
CREATE TABLE search_words (
  position INTEGER PRIMARY KEY,
  words TEXT NOT NULL
) STRICT;

-- The app splits and folds the text, so the tokenizer only has to split at spaces.
CREATE VIRTUAL TABLE search_index USING fts5 (
  terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '_:'"
);
INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE search_terms USING fts5vocab (search_index, instance);

-- What the summary adds up, in the order in which it does so.
CREATE TABLE search_figures (
  name TEXT NOT NULL,
  at INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (name, at, seq)
) STRICT, WITHOUT ROWID;

-- The person's time on each completed job that was not practice. It can change after the job has ended, so triggers keep it.
CREATE TABLE credits (
  completed_at INTEGER NOT NULL,
  job_id TEXT NOT NULL UNIQUE,
  active_ms INTEGER NOT NULL,
  manual_minutes INTEGER NOT NULL,
  PRIMARY KEY (completed_at, job_id)
) STRICT, WITHOUT ROWID;
CREATE VIEW credits_due AS
  SELECT updated_at AS completed_at, job_id, active_ms, manual_minutes FROM jobs JOIN attention ON job_id = id
  WHERE state = 'completed' AND NOT practice;
CREATE TRIGGER credits_follow_jobs AFTER UPDATE OF state, updated_at ON jobs
  WHEN 'completed' IN (old.state, new.state)
  BEGIN
    DELETE FROM credits WHERE job_id = new.id;
    INSERT INTO credits SELECT * FROM credits_due WHERE job_id = new.id;
  END;
CREATE TRIGGER credits_follow_attention AFTER UPDATE ON attention
  BEGIN
    DELETE FROM credits WHERE job_id = new.job_id;
    INSERT INTO credits SELECT * FROM credits_due WHERE job_id = new.job_id;
  END;
CREATE TRIGGER credits_go_with_attention AFTER DELETE ON attention
  BEGIN DELETE FROM credits WHERE job_id = old.job_id; END;

CREATE VIEW amounts (name, at, amount) AS
  ${[...selecting('search_figures', figureAmounts), ...selecting('credits', creditAmounts)].join(' UNION ALL ')};

-- The sum of \`amounts\` for each day in UTC, by its first moment.
CREATE TABLE search_days (
  name TEXT NOT NULL,
  at INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (name, at)
) STRICT, WITHOUT ROWID;
${daysFollow('search_figures', figureAmounts)}
${daysFollow('credits', creditAmounts)}
`
