CREATE TABLE servers (server_name TEXT PRIMARY KEY, role TEXT NOT NULL);
INSERT INTO servers VALUES
  ('web-01', 'WEB'), ('web-02', 'WEB'), ('app-01', 'WAS'), ('app-02', 'WAS'), ('db-01', 'DB'), ('batch-01', 'BATCH');
CREATE TABLE server_metrics (
  measured_at TIMESTAMP NOT NULL, server_name TEXT NOT NULL REFERENCES servers (server_name),
  cpu_pct REAL NOT NULL, memory_pct REAL NOT NULL, disk_pct REAL NOT NULL,
  request_count INTEGER NOT NULL, response_ms INTEGER NOT NULL
);
CREATE TABLE server_log (
  log_id INTEGER PRIMARY KEY, occurred_at TIMESTAMP NOT NULL,
  server_name TEXT NOT NULL REFERENCES servers (server_name), level TEXT NOT NULL, message TEXT NOT NULL
);
