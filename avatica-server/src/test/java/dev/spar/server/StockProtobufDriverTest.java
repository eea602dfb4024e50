package dev.spar.server;

class StockProtobufDriverTest extends StockJdbcSuite {
  @Override
  String serialization() {
    return "protobuf";
  }
}
