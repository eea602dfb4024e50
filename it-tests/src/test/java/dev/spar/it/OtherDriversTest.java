package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Struct;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The types of Oracle's and SQL Server's drivers, through a fake. As those do, it gives an object
 * of its own class unless it is asked for an {@link OffsetDateTime}.
 */
class OtherDriversTest {
  private static final OffsetDateTime MOMENT =
      OffsetDateTime.parse("2024-10-27T03:30:00.1234567+02:00");

  private static Connection connection;

  /** H2's driver only saves writing the other methods. */
  public static final class FakeDriver extends org.h2.Driver {
    @Override
    public Connection connect(String url, Properties properties) {
      return connection;
    }
  }

  /** Like {@code oracle.sql.TIMESTAMPTZ}, it has no text. */
  public static final class Timestamptz {
    public OffsetDateTime toOffsetDateTime() {
      return MOMENT;
    }
  }

  /** Like {@code microsoft.sql.DateTimeOffset}. */
  public static final class DateTimeOffset {
    public OffsetDateTime getOffsetDateTime() {
      return MOMENT;
    }
  }

  /** Like {@code oracle.sql.BFILE}, it has neither text nor value. */
  private static final class Bfile {}

  /** An answer may be a function of the arguments. Other methods do nothing. */
  @SuppressWarnings("unchecked")
  private static <T> T fake(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            OtherDriversTest.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Object answer = answers.get(method.getName());
              return answer instanceof Function<?, ?> function
                  ? ((Function<Object[], Object>) function).apply(arguments)
                  : answer;
            }));
  }

  private static Object read(int code, String typeName, Object value, String expression) {
    AtomicInteger rowsLeft = new AtomicInteger(1);
    Function<Object[], Object> next = none -> rowsLeft.getAndDecrement() > 0;
    Function<Object[], Object> getObject =
        arguments -> arguments.length == 2 && arguments[1] == OffsetDateTime.class ? MOMENT : value;
    ResultSetMetaData about =
        fake(
            ResultSetMetaData.class,
            Map.of(
                "getColumnCount",
                1,
                "getColumnLabel",
                "x",
                "getColumnType",
                code,
                "getColumnTypeName",
                typeName));
    ResultSet rows =
        fake(ResultSet.class, Map.of("getMetaData", about, "next", next, "getObject", getObject));
    connection =
        fake(
            Connection.class,
            Map.of(
                "getMetaData",
                    fake(DatabaseMetaData.class, Map.of("getDatabaseProductName", "Other")),
                "prepareStatement", fake(PreparedStatement.class, Map.of("executeQuery", rows))));
    return Spar.builder()
        .set("spl.timeZone", "UTC")
        .dataSource(
            "db",
            Map.of("url", "jdbc:fake", "driver", FakeDriver.class.getName(), "autoConnect", "true"))
        .open()
        .compile("=db.query@1(\"select x\")\n=" + expression)
        .call()
        .value();
  }

  @ParameterizedTest
  @CsvSource({
    "-101,TIMESTAMP WITH TIME ZONE",
    "-102,TIMESTAMP WITH LOCAL TIME ZONE",
    "-155,datetimeoffset"
  })
  void zonedTimestampsAreInstants(int code, String typeName) {
    assertThat(read(code, typeName, new Bfile(), "[hour(A1),long(A1)]"))
        .hasToString("[1, " + MOMENT.toInstant().toEpochMilli() + "]");
  }

  @Test
  void soAreThoseInStructuresAndArrays() {
    Array array = fake(Array.class, Map.of("getArray", new Object[] {new DateTimeOffset()}));
    Struct struct =
        fake(
            Struct.class,
            Map.of("getAttributes", new Object[] {new Timestamptz(), array, new int[] {7}}));
    assertThat(read(Types.STRUCT, "THING", struct, "[hour(A1(1)),hour(A1(2)(1)),A1(3)]"))
        .hasToString("[1, 1, [7]]");
  }

  @Test
  void aBinaryFloatIsItsShortestSpelling() {
    assertThat(read(100, "BINARY_FLOAT", 0.1f, "A1")).isEqualTo(0.1);
  }

  @Test
  void anObjectWithoutTextIsAnError() {
    assertThatThrownBy(() -> read(-13, "BFILE", new Bfile(), "A1"))
        .hasMessageContaining("Bfile, which has no text");
  }
}
