package dev.spar.server;

import java.sql.Connection;

class StockJsonDriverTest extends CoreJdbcSuite {
  @Override
  Connection connect() throws Exception {
    return Fixtures.connectStock(server(), "json");
  }
}
