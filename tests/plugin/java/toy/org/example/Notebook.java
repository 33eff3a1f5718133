package org.example;

/** A package's own library class, which the allow-list does not know. */
public class Notebook implements java.io.Serializable {
  private static final long serialVersionUID = 1L;
}
