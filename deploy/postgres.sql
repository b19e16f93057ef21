-- Run once, by the superuser, through psql. Tether's role is a plain one, because a superuser
-- would bypass the row-level security that keeps tenants apart.
\getenv tether_password POSTGRES_TETHER_PASSWORD
\getenv temporal_password POSTGRES_TEMPORAL_PASSWORD

CREATE ROLE tether LOGIN PASSWORD :'tether_password';
CREATE DATABASE tether OWNER tether;

CREATE ROLE temporal LOGIN PASSWORD :'temporal_password';
CREATE DATABASE temporal OWNER temporal;
CREATE DATABASE temporal_visibility OWNER temporal;

REVOKE CONNECT ON DATABASE tether, temporal, temporal_visibility FROM PUBLIC;

\connect tether
CREATE EXTENSION vector;
