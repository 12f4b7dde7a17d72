-- SPDX-License-Identifier: GPL-3.0-or-later
-- A database as version 1 of the store wrote it. Never change it to suit the code.
PRAGMA user_version = 1;
CREATE TABLE servers (
  id TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL,
  origin INTEGER NOT NULL, address TEXT, folder TEXT, has_secret INTEGER NOT NULL);
CREATE TABLE sessions (
  key INTEGER PRIMARY KEY,
  server TEXT NOT NULL REFERENCES servers ON DELETE CASCADE, id TEXT NOT NULL,
  title TEXT, folder TEXT, model TEXT, updated_at INTEGER NOT NULL, presence INTEGER NOT NULL,
  draft TEXT NOT NULL DEFAULT '', opened INTEGER NOT NULL DEFAULT 0, cursor TEXT,
  is_workflow INTEGER NOT NULL, options TEXT,
  UNIQUE (server, id));
CREATE INDEX sessions_by_opening ON sessions (opened);
CREATE TABLE outbox (
  key INTEGER PRIMARY KEY,
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, id TEXT NOT NULL,
  text TEXT NOT NULL, written_at INTEGER NOT NULL, state INTEGER NOT NULL, problem TEXT,
  in_doubt INTEGER NOT NULL, after_execution TEXT, receipt TEXT, options TEXT,
  UNIQUE (session, id));
CREATE TABLE executions (
  key INTEGER PRIMARY KEY,
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, id TEXT NOT NULL,
  position INTEGER NOT NULL, older TEXT, prompt_id TEXT, model TEXT, phase INTEGER NOT NULL,
  started_at INTEGER NOT NULL, ended_at INTEGER NOT NULL,
  input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, tokens INTEGER NOT NULL,
  cost REAL NOT NULL,
  UNIQUE (session, id));
CREATE INDEX executions_in_order ON executions (session, position);
CREATE TABLE parts (
  key INTEGER PRIMARY KEY,
  execution INTEGER NOT NULL REFERENCES executions ON DELETE CASCADE, id TEXT NOT NULL,
  position INTEGER NOT NULL, kind INTEGER NOT NULL, state INTEGER NOT NULL,
  tool INTEGER NOT NULL, started_at INTEGER NOT NULL, ended_at INTEGER NOT NULL,
  name TEXT, title TEXT, link TEXT, details TEXT, gaps TEXT, input TEXT, diff TEXT,
  text TEXT NOT NULL,
  UNIQUE (execution, id));

INSERT INTO servers VALUES ('s', 'opencode', 'agents.example', 0, 'https://agents.example', NULL, 1);
INSERT INTO sessions VALUES (1, 's', 'one', 'Tea timer', '/srv/tea', 'Scripted', 2000, 0,
  'Draft', 1, 'cursor', 0, '{''model'': ''fast''}');
INSERT INTO sessions VALUES (2, 's', 'two', 'Never opened', '/srv/tea', NULL, 900, 0,
  '', 0, NULL, 0, NULL);
INSERT INTO outbox VALUES (1, 1, 'p', 'Unsent ☕', 2500, 0, NULL, 1, 'e', NULL, NULL);
INSERT INTO executions VALUES (1, 1, 'e', 0, NULL, 'q', 'Scripted', 5, 1000, 2000, 12, 34, 0, 0.5);
INSERT INTO parts VALUES (1, 1, 'c', 2, 2, 2, 0, 1500, 2000,
  NULL, NULL, NULL, NULL, '[3]', NULL, NULL, '緑茶は三分です');
INSERT INTO parts VALUES (2, 1, 'b', 1, 4, 2, 2, 1100, 1400,
  'bash', 'ls', NULL, NULL, NULL, 'ls', NULL, 'timer.py');
INSERT INTO parts VALUES (3, 1, 'a', 0, 1, 2, 0, 1000, 1000,
  NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'How long?');
