package dev.spar.server;

import java.sql.Connection;

class RemoteDriverTest extends WholeJdbcSuite {
  @Override
  Connection connect() throws Exception {
    return Fixtures.connect(server());
  }
}
