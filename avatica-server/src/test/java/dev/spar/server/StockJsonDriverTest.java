package dev.spar.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class StockJsonDriverTest extends StockJdbcSuite {
  @Override
  String serialization() {
    return "json";
  }

  @Test
  void getObjectByLabelSkipsTheConversionFromJson() throws SQLException {
    ResultSet row = statement.executeQuery("=new(blob([0,255]):x,long(1):l,0.5:f)");
    row.next();
    assertThat(new Object[] {row.getObject("x"), row.getObject("l"), row.getObject("f")})
        .containsExactly("AP8=", 1, new BigDecimal("0.5"));
    assertThat(new Object[] {row.getObject(1), row.getObject(2), row.getObject(3)})
        .containsExactly(new byte[] {0, -1}, 1L, 0.5);
    assertThat(row.getBytes("x")).containsExactly(0, -1);
  }

  @Test
  void refusesNaN() {
    assertThatThrownBy(() -> statement.execute("=0.0/0")).hasMessageContaining("cannot carry NaN");
  }
}
