package dev.spar.it;

import dev.spar.api.Spar;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;

/** The databases whose drivers come with Spar. */
enum Backend {
  POSTGRESQL,
  H2,
  SQLITE;

  /** An engine whose scripts have an empty database, as the variable and the data source db. */
  DataFolder open(Path home, String name) throws SQLException {
    Map<String, String> source =
        switch (this) {
          case POSTGRESQL -> PostgresServer.get().newDatabase(name);
          case H2 ->
              local(
                  "jdbc:h2:mem:"
                      + home.getFileName()
                      + ";DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE");
          case SQLITE -> local("jdbc:sqlite:" + home.resolve(name + ".db") + "?synchronous=off");
        };
    return new DataFolder(
        home, Spar.builder().set("spl.home", home).dataSource("db", source).open());
  }

  private static Map<String, String> local(String url) {
    return Map.of("url", url, "autoConnect", "true");
  }
}
