INSERT INTO customers VALUES (1, 'Ada', 'hash-of-ada'), (2, 'Grace', 'hash-of-grace');

INSERT INTO books VALUES
    (1, 'Frankenstein', 'The Modern Prometheus', 900, 410),
    (2, 'Emma', NULL, 750, 320);
