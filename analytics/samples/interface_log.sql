CREATE TABLE interfaces (
  interface_id TEXT PRIMARY KEY, interface_name TEXT NOT NULL, source_system TEXT NOT NULL,
  target_system TEXT NOT NULL, protocol TEXT NOT NULL
);
INSERT INTO interfaces VALUES
  ('IF-001', '주문 전송', 'SHOP', 'ERP', 'REST'), ('IF-002', '재고 동기화', 'WMS', 'ERP', 'DB'),
  ('IF-003', '출고 지시', 'ERP', 'WMS', 'MQ'), ('IF-004', '생산 실적', 'MES', 'ERP', 'MQ'),
  ('IF-005', '결제 승인', 'SHOP', 'PG', 'REST'), ('IF-006', '회원 동기화', 'SHOP', 'CRM', 'REST'),
  ('IF-007', '품질 검사 결과', 'LIMS', 'MES', 'FILE'), ('IF-008', '전표 전송', 'HR', 'ERP', 'FILE');
CREATE TABLE interface_log (
  log_id INTEGER PRIMARY KEY, occurred_at TIMESTAMP NOT NULL,
  interface_id TEXT NOT NULL REFERENCES interfaces (interface_id),
  status TEXT NOT NULL, error_type TEXT, record_count INTEGER NOT NULL, elapsed_ms INTEGER NOT NULL
);
