package dev.spar.server;

import java.sql.Connection;

class StockProtobufDriverTest extends CoreJdbcSuite {
  @Override
  Connection connect() throws Exception {
    return Fixtures.connectStock(server(), "protobuf");
  }
}
