repo:
  namespace: proftree
