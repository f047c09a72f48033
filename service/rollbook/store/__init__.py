"""Tables and all SQL. SQLModel declares and builds; statements are compiled once and run on psycopg."""
