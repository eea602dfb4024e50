<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.spar</groupId>
    <artifactId>spar</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>spl-cli</artifactId>
  <description>The spl command, the REPL and the distribution.</description>

  <dependencies>
    <dependency>
      <groupId>dev.spar</groupId>
      <artifactId>spl-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.spar</groupId>
      <artifactId>avatica-server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.spar</groupId>
      <artifactId>ide-lite</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
