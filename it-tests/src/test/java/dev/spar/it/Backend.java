package dev.spar.it;

import dev.spar.api.Spar;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** The databases whose ways Spar knows. */
enum Backend {
  POSTGRESQL,
  H2,
  SQLITE,
  MARIADB,
  /** MariaDB, through MySQL's driver. */
  MYSQL;

  boolean isMariadb() {
    return this == MARIADB || this == MYSQL;
  }

  /** An engine whose scripts have an empty database, as the variable and the data source db. */
  DataFolder open(Path home, String name) throws SQLException {
    return folder(home, newDatabase(home, name));
  }

  static DataFolder folder(Path home, Map<String, String> source) {
    return new DataFolder(
        home, Spar.builder().set("spl.home", home).dataSource("db", source).open());
  }

  /** Makes an empty database, and gives a data source's attributes for it. */
  Map<String, String> newDatabase(Path home, String name) throws SQLException {
    return switch (this) {
      case POSTGRESQL -> PostgresServer.get().newDatabase(name);
      case H2 ->
          local(
              "jdbc:h2:mem:"
                  + home.getFileName()
                  + name
                  + ";DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE");
      case SQLITE -> local("jdbc:sqlite:" + home.resolve(name + ".db") + "?synchronous=off");
      case MARIADB -> MariadbServer.get().newDatabase("mariadb", name);
      case MYSQL -> MariadbServer.get().newDatabase("mysql", name);
    };
  }

  /** A connection that Spar knows nothing of. */
  static Connection connect(Map<String, String> source) throws SQLException {
    Properties login = new Properties();
    Stream.of("user", "password")
        .filter(source::containsKey)
        .forEach(key -> login.put(key, source.get(key)));
    return DriverManager.getConnection(source.get("url"), login);
  }

  private static Map<String, String> local(String url) {
    return Map.of("url", url, "autoConnect", "true");
  }
}
